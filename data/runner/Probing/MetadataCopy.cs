using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;

namespace Purity.Runner;

/// <summary>
/// Copies an assembly with new method bodies. Each row keeps its number, and so each token its meaning.
/// </summary>
internal sealed class MetadataCopy
{
    private readonly PEReader image;
    private readonly Module module;
    private readonly MetadataReader source;
    private readonly MetadataBuilder target = new();
    private readonly BlobBuilder fieldData = new();
    private readonly Dictionary<object, EntityHandle> imported = [];

    public MetadataCopy(PEReader image, Module module)
    {
        (this.image, this.module, source) = (image, module, image.GetMetadataReader(MetadataReaderOptions.None));
        CopyManifest();
        CopyReferences();
    }

    /// <summary>The copy's own handle for the string of an `ldstr`.</summary>
    public UserStringHandle Import(string text) => target.GetOrAddUserString(text);

    /// <summary>A new reference to a static method whose signature has only primitives and plain structs.</summary>
    public EntityHandle Import(MethodInfo method) => Imported(method, () =>
    {
        var signature = new BlobBuilder();
        var parameters = method.GetParameters();
        new BlobEncoder(signature).MethodSignature().Parameters(parameters.Length, out var result, out var list);
        if (method.ReturnType == typeof(void))
        {
            result.Void();
        }
        else
        {
            Encode(result.Type(), method.ReturnType);
        }
        Array.ForEach(parameters, parameter => Encode(list.AddParameter().Type(), parameter.ParameterType));
        return target.AddMemberReference(
            Import(method.DeclaringType!), target.GetOrAddString(method.Name), target.GetOrAddBlob(signature));
    });

    /// <param name="write">Adds a method's new body, and returns its offset.</param>
    public byte[] Build(Func<MethodDefinitionHandle, MethodBodyBlock, MethodBodyStreamEncoder, int> write)
    {
        var bodies = new MethodBodyStreamEncoder(new BlobBuilder());
        CopyTypes();
        CopyFields();
        CopyMethods((handle, address) => address == 0 ? -1 : write(handle, image.GetMethodBody(address), bodies));
        CopyAccessors();
        CopyAnnotations();
        var resources = new BlobBuilder();
        if (image.PEHeaders.CorHeader!.ResourcesDirectory is { Size: > 0 } directory)
        {
            resources.WriteBytes(image.GetSectionData(directory.RelativeVirtualAddress).GetContent(0, directory.Size));
        }
        var copy = new BlobBuilder();
        var root = new MetadataRootBuilder(target, source.MetadataVersion);
        new ManagedPEBuilder(PEHeaderBuilder.CreateLibraryHeader(), root, bodies.Builder, fieldData, resources)
            .Serialize(copy);
        return copy.ToArray();
    }

    private EntityHandle Import(Type type) => Imported(type, () =>
    {
        var name = type.Assembly.GetName();
        var assembly = Imported(type.Assembly, () => target.AddAssemblyReference(
            target.GetOrAddString(name.Name!), name.Version!, default, default, default, default));
        return target.AddTypeReference(
            assembly, target.GetOrAddString(type.Namespace!), target.GetOrAddString(type.Name));
    });

    private EntityHandle Imported(object key, Func<EntityHandle> add) =>
        imported.TryGetValue(key, out var handle) ? handle : imported[key] = add();

    private void Encode(SignatureTypeEncoder encoder, Type type)
    {
        if (Enum.TryParse<PrimitiveTypeCode>(type.Name, out var primitive))
        {
            encoder.PrimitiveType(primitive);
        }
        else
        {
            encoder.Type(Import(type), type.IsValueType);
        }
    }

    private StringHandle Copy(StringHandle text) => target.GetOrAddString(source.GetString(text));

    private BlobHandle Copy(BlobHandle blob) => target.GetOrAddBlob(source.GetBlobBytes(blob));

    private IEnumerable<T> Rows<T>(TableIndex table, Func<int, T> handle) =>
        Enumerable.Range(1, source.GetTableRowCount(table)).Select(handle);

    private void CopyManifest()
    {
        var own = source.GetModuleDefinition();
        target.AddModule(0, Copy(own.Name), target.GetOrAddGuid(source.GetGuid(own.Mvid)), default, default);
        var assembly = source.GetAssemblyDefinition();
        target.AddAssembly(
            Copy(assembly.Name), assembly.Version, Copy(assembly.Culture), Copy(assembly.PublicKey), assembly.Flags,
            assembly.HashAlgorithm);
        foreach (var file in source.AssemblyFiles.Select(source.GetAssemblyFile))
        {
            target.AddAssemblyFile(Copy(file.Name), Copy(file.HashValue), file.ContainsMetadata);
        }
        foreach (var type in source.ExportedTypes.Select(source.GetExportedType))
        {
            target.AddExportedType(
                type.Attributes, Copy(type.Namespace), Copy(type.Name), type.Implementation,
                type.GetTypeDefinitionId());
        }
        foreach (var resource in source.ManifestResources.Select(source.GetManifestResource))
        {
            target.AddManifestResource(
                resource.Attributes, Copy(resource.Name), resource.Implementation, (uint)resource.Offset);
        }
    }

    private void CopyReferences()
    {
        foreach (var assembly in source.AssemblyReferences.Select(source.GetAssemblyReference))
        {
            target.AddAssemblyReference(
                Copy(assembly.Name), assembly.Version, Copy(assembly.Culture), Copy(assembly.PublicKeyOrToken),
                assembly.Flags, Copy(assembly.HashValue));
        }
        foreach (var handle in Rows(TableIndex.ModuleRef, MetadataTokens.ModuleReferenceHandle))
        {
            target.AddModuleReference(Copy(source.GetModuleReference(handle).Name));
        }
        foreach (var type in source.TypeReferences.Select(source.GetTypeReference))
        {
            target.AddTypeReference(type.ResolutionScope, Copy(type.Namespace), Copy(type.Name));
        }
        foreach (var handle in Rows(TableIndex.TypeSpec, MetadataTokens.TypeSpecificationHandle))
        {
            target.AddTypeSpecification(Copy(source.GetTypeSpecification(handle).Signature));
        }
        foreach (var member in source.MemberReferences.Select(source.GetMemberReference))
        {
            target.AddMemberReference(member.Parent, Copy(member.Name), Copy(member.Signature));
        }
        foreach (var handle in Rows(TableIndex.MethodSpec, MetadataTokens.MethodSpecificationHandle))
        {
            var method = source.GetMethodSpecification(handle);
            target.AddMethodSpecification(method.Method, Copy(method.Signature));
        }
        foreach (var handle in Rows(TableIndex.StandAloneSig, MetadataTokens.StandaloneSignatureHandle))
        {
            target.AddStandaloneSignature(Copy(source.GetStandaloneSignature(handle).Signature));
        }
    }

    private void CopyTypes()
    {
        var (fields, methods) = (1, 1);
        foreach (var handle in source.TypeDefinitions)
        {
            var type = source.GetTypeDefinition(handle);
            target.AddTypeDefinition(
                type.Attributes, Copy(type.Namespace), Copy(type.Name), type.BaseType,
                MetadataTokens.FieldDefinitionHandle(fields), MetadataTokens.MethodDefinitionHandle(methods));
            (fields, methods) = (fields + type.GetFields().Count, methods + type.GetMethods().Count);
            if (type.GetDeclaringType() is { IsNil: false } outer)
            {
                target.AddNestedType(handle, outer);
            }
            if (type.GetLayout() is { IsDefault: false } layout)
            {
                target.AddTypeLayout(handle, (ushort)layout.PackingSize, (uint)layout.Size);
            }
            foreach (var implemented in type.GetInterfaceImplementations().Select(source.GetInterfaceImplementation))
            {
                target.AddInterfaceImplementation(handle, implemented.Interface);
            }
            foreach (var method in type.GetMethodImplementations().Select(source.GetMethodImplementation))
            {
                target.AddMethodImplementation(handle, method.MethodBody, method.MethodDeclaration);
            }
        }
    }

    private void CopyFields()
    {
        foreach (var handle in source.FieldDefinitions)
        {
            var field = source.GetFieldDefinition(handle);
            target.AddFieldDefinition(field.Attributes, Copy(field.Name), Copy(field.Signature));
            CopyMarshalling(handle, field.GetMarshallingDescriptor());
            if (field.GetOffset() is >= 0 and var offset)
            {
                target.AddFieldLayout(handle, offset);
            }
            if (field.GetRelativeVirtualAddress() is not 0 and var address)
            {
                var type = module.ResolveField(MetadataTokens.GetToken(handle))!.FieldType;
                fieldData.Align(ManagedPEBuilder.MappedFieldDataAlignment);
                target.AddFieldRelativeVirtualAddress(handle, fieldData.Count);
                fieldData.WriteBytes(image.GetSectionData(address).GetContent(0, Marshal.SizeOf(type)));
            }
        }
    }

    private void CopyMethods(Func<MethodDefinitionHandle, int, int> write)
    {
        var parameters = 1;
        foreach (var handle in source.MethodDefinitions)
        {
            var method = source.GetMethodDefinition(handle);
            target.AddMethodDefinition(
                method.Attributes, method.ImplAttributes, Copy(method.Name), Copy(method.Signature),
                write(handle, method.RelativeVirtualAddress), MetadataTokens.ParameterHandle(parameters));
            parameters += method.GetParameters().Count;
            if (method.GetImport() is { Module.IsNil: false } import)
            {
                target.AddMethodImport(handle, import.Attributes, Copy(import.Name), import.Module);
            }
        }
        foreach (var handle in Rows(TableIndex.Param, MetadataTokens.ParameterHandle))
        {
            var parameter = source.GetParameter(handle);
            target.AddParameter(parameter.Attributes, Copy(parameter.Name), parameter.SequenceNumber);
            CopyMarshalling(handle, parameter.GetMarshallingDescriptor());
        }
    }

    private void CopyMarshalling(EntityHandle owner, BlobHandle descriptor)
    {
        if (!descriptor.IsNil)
        {
            target.AddMarshallingDescriptor(owner, Copy(descriptor));
        }
    }

    /// <summary>No IL names a property or an event, but an attribute may, so their rows keep their order too.</summary>
    private void CopyAccessors()
    {
        var types = source.TypeDefinitions.Select(handle => (Handle: handle, Type: source.GetTypeDefinition(handle)));
        var properties = from owner in types from first in owner.Type.GetProperties().Take(1) select (owner, first);
        foreach (var (owner, first) in properties.OrderBy(row => MetadataTokens.GetRowNumber(row.first)))
        {
            target.AddPropertyMap(owner.Handle, first);
        }
        var events = from owner in types from first in owner.Type.GetEvents().Take(1) select (owner, first);
        foreach (var (owner, first) in events.OrderBy(row => MetadataTokens.GetRowNumber(row.first)))
        {
            target.AddEventMap(owner.Handle, first);
        }
        foreach (var property in source.PropertyDefinitions.Select(source.GetPropertyDefinition))
        {
            var handle = target.AddProperty(property.Attributes, Copy(property.Name), Copy(property.Signature));
            AddAccessor(handle, MethodSemanticsAttributes.Getter, property.GetAccessors().Getter);
            AddAccessor(handle, MethodSemanticsAttributes.Setter, property.GetAccessors().Setter);
        }
        foreach (var @event in source.EventDefinitions.Select(source.GetEventDefinition))
        {
            var handle = target.AddEvent(@event.Attributes, Copy(@event.Name), @event.Type);
            AddAccessor(handle, MethodSemanticsAttributes.Adder, @event.GetAccessors().Adder);
            AddAccessor(handle, MethodSemanticsAttributes.Remover, @event.GetAccessors().Remover);
            AddAccessor(handle, MethodSemanticsAttributes.Raiser, @event.GetAccessors().Raiser);
        }
    }

    private void AddAccessor(EntityHandle owner, MethodSemanticsAttributes role, MethodDefinitionHandle method)
    {
        if (!method.IsNil)
        {
            target.AddMethodSemantics(owner, role, method);
        }
    }

    private void CopyAnnotations()
    {
        foreach (var handle in Rows(TableIndex.GenericParam, MetadataTokens.GenericParameterHandle))
        {
            var parameter = source.GetGenericParameter(handle);
            target.AddGenericParameter(parameter.Parent, parameter.Attributes, Copy(parameter.Name), parameter.Index);
        }
        foreach (var handle in Rows(TableIndex.GenericParamConstraint, MetadataTokens.GenericParameterConstraintHandle))
        {
            var constraint = source.GetGenericParameterConstraint(handle);
            target.AddGenericParameterConstraint(constraint.Parameter, constraint.Type);
        }
        foreach (var constant in Rows(TableIndex.Constant, MetadataTokens.ConstantHandle).Select(source.GetConstant))
        {
            target.AddConstant(constant.Parent, source.GetBlobReader(constant.Value).ReadConstant(constant.TypeCode));
        }
        foreach (var attribute in source.CustomAttributes.Select(source.GetCustomAttribute))
        {
            target.AddCustomAttribute(attribute.Parent, attribute.Constructor, Copy(attribute.Value));
        }
    }
}
